/** Says where the gateway is and who may use it: its published address, agents' tokens, and the hub's users. */
package dev.drover.gateway.access;
