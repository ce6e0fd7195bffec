/**
 * What the kamelets in {@code kamelets/} do for users' own routes: the sinks, and the watches and message bodies of the
 * sources. The endpoints in {@code dev.drover.camel} lead here; Drover's own routes do not.
 */
package dev.drover.kamelet;
