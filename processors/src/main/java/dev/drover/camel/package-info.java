/** The endpoints and the thin beans that join everything else to the routes. */
package dev.drover.camel;
