package dev.drover.status;

import dev.drover.core.CanonicalJson;
import dev.drover.core.HubObject;

/**
 * One write to the status of a hub object.
 *
 * @param object the object as the status was computed from it
 * @param isPartial whether to set just these fields, whatever else has changed; if not, the whole status is replaced,
 *     and only on exactly this version of the object
 */
public record StatusWrite(HubObject object, CanonicalJson status, boolean isPartial) {}
