/**
 * The Camel components {@code watch:}, {@code apply:} and {@code mailbox:}. The files in {@code kamelets/} lead to the
 * first two, and {@code routes/mailbox.yaml} and {@code routes/agent.yaml} to the third.
 */
package dev.drover.camel;
