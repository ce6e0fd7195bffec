/**
 * Holds the blocking client with which commands read and change the hub's EdgeClusters, mailboxes and agent accounts.
 */
package dev.drover.cli.hub;
