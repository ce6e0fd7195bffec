/**
 * The hub's side of pull mode, which writes each pull edge's mailbox and imports its agent's reports.
 * mailbox.yaml leads here.
 */
package dev.drover.pull.hub;
