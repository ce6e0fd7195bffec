/**
 * Lists and watches one kind, and detects a stalled watch. Its events fill the caches whose changes start
 * routes/hub.yaml and routes/observe.yaml.
 */
package dev.drover.kube.watch;
