package dev.drover.render.rules;

import dev.drover.core.CanonicalJson;
import dev.drover.core.ObjectKey;
import dev.drover.core.copy.DesiredState;
import dev.drover.core.copy.SyncOptions;

/**
 * What {@link OwnershipStamper} needs to know about a copy that is being rendered.
 *
 * @param version the API version in which the copy is sent
 * @param isCustom whether a CRD defines its kind on the hub
 * @param sanitized the hub object as {@link ObjectSanitizer} left it, before any dialect or user changed it
 */
public record UnstampedCopy(
        ObjectKey identity,
        ObjectKey source,
        DesiredState.Origin origin,
        String version,
        SyncOptions options,
        boolean isCustom,
        CanonicalJson sanitized) {
    public UnstampedCopy with(SyncOptions next) {
        return new UnstampedCopy(identity, source, origin, version, next, isCustom, sanitized);
    }
}
