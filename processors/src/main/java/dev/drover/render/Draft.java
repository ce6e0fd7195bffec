package dev.drover.render;

import dev.drover.model.Document;
import dev.drover.model.ObjectKey;
import dev.drover.model.Order;
import dev.drover.model.Terms;

/**
 * A copy that has been rendered, and not yet marked.
 *
 * @param version the API version in which it travels
 * @param isCustom whether a CRD defines its kind on the hub
 * @param clean the hub object as {@link Cleaner} left it, before any dialect or user changed it
 */
public record Draft(
        ObjectKey identity,
        ObjectKey source,
        Order.Origin origin,
        String version,
        Terms terms,
        boolean isCustom,
        Document clean) {
    public Draft with(Terms next) {
        return new Draft(identity, source, origin, version, next, isCustom, clean);
    }
}
