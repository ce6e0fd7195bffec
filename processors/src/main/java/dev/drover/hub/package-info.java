/** The link to the hub: its watches, fresh reads, ledger and status writes. */
package dev.drover.hub;
