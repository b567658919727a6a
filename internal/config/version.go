package config

// Version is Baleen's version, as in the default User-Agent and in run.json.
const Version = "0.1.0"
