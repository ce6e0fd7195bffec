package dev.drover.core.copy;

import dev.drover.core.CanonicalJson;
import dev.drover.core.CopyKey;
import dev.drover.core.ObjectKey;
import java.util.List;

/**
 * One policy's wish for one copy.
 *
 * @param changes what sets this copy apart from the hub object, in the words of the policy's dialect
 */
public record CopyRequest(ObjectKey policy, CopyKey copy, SyncOptions terms, List<CanonicalJson> changes) {}
