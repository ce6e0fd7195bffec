/** The gateway's TLS port: it paces handshakes, admits agents to the leader's sessions, and serves commands. */
package dev.drover.gateway.server;
