package dev.drover.model;

/** One policy's wish for one copy. */
public record Claim(ObjectKey policy, CopyKey copy, Terms terms) {}
