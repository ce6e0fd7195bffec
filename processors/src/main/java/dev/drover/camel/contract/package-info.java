/** The names of the message headers through which the route files and the Java exchange values. */
package dev.drover.camel.contract;
