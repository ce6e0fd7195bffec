/** The interfaces between the gateway's TLS listener, the sessions of the leader, and an agent's dialer. */
package dev.drover.gateway.api;
