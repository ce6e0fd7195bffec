/** The HTTP endpoints, and the fleet page. */
package dev.drover.web;
