/** Brings a copy to its desired state, one request at a time. It has the beans of deliver.yaml and requeue.yaml. */
package dev.drover.delivery;
