/** Pull mode: what a mailbox holds, and the hub's side of it. */
package dev.drover.mailbox;
