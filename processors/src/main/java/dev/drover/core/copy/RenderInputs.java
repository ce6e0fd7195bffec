package dev.drover.core.copy;

import dev.drover.core.CanonicalJson;
import dev.drover.core.ObjectKey;
import java.util.List;
import java.util.OptionalInt;

/** Everything on the hub that the render of a wanted copy depends on. Equal inputs give an equal render. */
public record RenderInputs(
        String revision,
        SyncOptions options,
        List<ObjectKey> policies,
        List<CanonicalJson> overrides,
        OptionalInt share) {}
