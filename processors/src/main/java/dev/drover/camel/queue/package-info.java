/** The {@code work:} component: deduplicating queues of keys, which are the only hand-off between routes. */
package dev.drover.camel.queue;
