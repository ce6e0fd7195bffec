package dev.drover.model;

import java.util.List;

/**
 * One policy's wish for one copy.
 *
 * @param changes what sets this copy apart from the hub object, in the words of the policy's dialect
 */
public record Claim(ObjectKey policy, CopyKey copy, Terms terms, List<Document> changes) {}
