/**
 * Holds a client's connection settings and the credentials that can rotate: tokens, certificates and proxy logins.
 * No route calls it directly; {@code kube.config} fills it in and {@code kube.http} reads it.
 */
package dev.drover.kube.auth;
