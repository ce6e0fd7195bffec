/**
 * The stored formats of a mailbox: ManifestWorks, the MailboxIndex, the agent's Lease, and the requests that write
 * them. The hub's side (mailbox.yaml) and the agent (agent.yaml) both use them.
 */
package dev.drover.pull.format;
