// Package version names this build.
package version

// Number is Baleen's version, as in the default User-Agent and in run.json.
const Number = "0.1.0"
