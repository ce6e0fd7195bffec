/** The gateway's read-only proxy of the edges' API servers: who may read what, and the streams of the responses. */
package dev.drover.gateway.proxy;
