// Package faults tests what the built services promise while they are killed, paused and cut off.
package faults
