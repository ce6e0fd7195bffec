/** Talks to API servers in generic JSON: requests, discovery, listings and watches. */
package dev.drover.kube;
