/** Remembers, in bounded memory, when the fleet's states began and what has happened lately, for the fleet page. */
package dev.drover.monitor.history;
