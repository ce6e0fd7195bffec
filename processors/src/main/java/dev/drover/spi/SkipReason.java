package dev.drover.spi;

/**
 * Why a policy has skipped an edge or an object, for {@code drover explain} and status messages.
 *
 * @param field the field of the policy or the EdgeCluster that rules the edge or object out
 */
public record SkipReason(String field, String message) {}
