package dev.drover.hub;

import dev.drover.core.CanonicalJson;
import dev.drover.core.HubObject;

/**
 * A request to write a status, with the version of the hub object from which it was computed. A partial write sets just
 * its fields, whatever else has changed. Any other replaces the whole status, and only on exactly that version.
 */
public record StatusWrite(HubObject object, CanonicalJson status, boolean isPartial) {}
