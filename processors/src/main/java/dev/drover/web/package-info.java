/** The HTTP endpoints. */
package dev.drover.web;
