/**
 * The watches of mailboxes, and the cache that they fill. The hub's side watches every mailbox, and an agent watches
 * its own. Changes reach mailbox.yaml and agent.yaml through {@code mailbox:changes}.
 */
package dev.drover.pull.cache;
