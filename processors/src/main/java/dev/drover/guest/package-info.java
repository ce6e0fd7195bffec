/** What the kamelets do in other people's routes, inside {@code drover run} or in an application of their own. */
package dev.drover.guest;
