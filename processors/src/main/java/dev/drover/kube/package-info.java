/**
 * Holds the requests, responses and errors of the Kubernetes API as plain values. Every route that reads or writes a
 * cluster uses them, through the client in {@code kube.http}.
 */
package dev.drover.kube;
