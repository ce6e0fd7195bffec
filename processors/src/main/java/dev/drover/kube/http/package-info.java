/**
 * Holds the asynchronous HTTP client of API servers, on Vert.x: dialling, TLS, retries, throttling and the leader
 * fence. Every route that reads or writes a cluster ends here. Start at {@code KubeClient}.
 */
package dev.drover.kube.http;
