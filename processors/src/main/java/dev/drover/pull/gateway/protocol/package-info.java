/**
 * The messages that the gateway and an agent exchange, and the channel that carries them over a WebSocket. Agents of
 * every version speak this protocol, so no message may change its meaning.
 */
package dev.drover.pull.gateway.protocol;
