/**
 * The leader's side of gateway edges, from the open connection on: what each agent is to have, what it has been sent,
 * and what it reports. gateway.yaml leads here.
 */
package dev.drover.pull.gateway;
