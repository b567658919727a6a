package body

// RunHeader names the run that an export is of.
const RunHeader = "Baleen-Run"
