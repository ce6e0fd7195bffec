package dev.drover.core.copy;

import dev.drover.core.CanonicalJson;
import dev.drover.core.CopyKey;
import dev.drover.core.ObjectKey;
import java.util.List;

/** One policy's request for one copy. The overrides, in the policy's dialect, make it differ from the hub object. */
public record CopyRequest(ObjectKey policy, CopyKey copy, SyncOptions options, List<CanonicalJson> overrides) {}
