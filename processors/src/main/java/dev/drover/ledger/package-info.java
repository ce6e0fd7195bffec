/**
 * The stored formats of the ledger ConfigMaps on the hub and the edges. edge-ledger.yaml and safeguards.yaml write
 * them, through the packages edge and hub.
 */
package dev.drover.ledger;
