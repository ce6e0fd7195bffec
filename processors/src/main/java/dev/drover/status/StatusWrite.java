package dev.drover.status;

import dev.drover.core.CanonicalJson;
import dev.drover.core.HubObject;

/**
 * A request to write the status of a hub object.
 *
 * @param object the version of the object from which the status was computed
 * @param isPartial whether to set just these fields, whatever else has changed; if not, the whole status is replaced,
 *     and only on exactly this version of the object
 */
public record StatusWrite(HubObject object, CanonicalJson status, boolean isPartial) {}
