package dev.drover.spi;

/**
 * Why a policy passes over an edge or an object, for a person to read. Nothing is decided by it.
 *
 * @param field the one that rules it out, of the policy or of the EdgeCluster
 */
public record SkipReason(String field, String message) {}
