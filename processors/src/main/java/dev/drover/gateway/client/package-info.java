/** Dials the gateway: for an agent, which follows the gateway's address, and for the commands that read edges. */
package dev.drover.gateway.client;
