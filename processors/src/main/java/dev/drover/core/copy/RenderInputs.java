package dev.drover.core.copy;

import dev.drover.core.CanonicalJson;
import dev.drover.core.ObjectKey;
import java.util.List;
import java.util.OptionalInt;

/** All that the hub says about a wanted copy. While it stays the same, so does the copy. */
public record RenderInputs(
        String revision, SyncOptions terms, List<ObjectKey> policies, List<CanonicalJson> changes, OptionalInt share) {}
