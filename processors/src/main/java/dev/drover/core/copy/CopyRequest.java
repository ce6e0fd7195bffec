package dev.drover.core.copy;

import dev.drover.core.CanonicalJson;
import dev.drover.core.CopyKey;
import dev.drover.core.ObjectKey;
import java.util.List;

/**
 * One policy's request to have one copy on an edge.
 *
 * @param overrides the overrides that make this copy differ from the hub object, in the policy's dialect
 */
public record CopyRequest(ObjectKey policy, CopyKey copy, SyncOptions options, List<CanonicalJson> overrides) {}
