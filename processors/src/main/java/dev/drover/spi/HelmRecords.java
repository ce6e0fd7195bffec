package dev.drover.spi;

import dev.drover.core.HubObject;

/** Tells whether the records that Helm keeps of a release list an object. */
public interface HelmRecords {
    enum Answer {
        LISTED,
        /** The records of a deployed release can be read, and do not list the object. */
        NOT_LISTED,
        /**
         * No record lists the object, but it may be Helm's all the same: a record is missing or unreadable, no revision
         * is deployed, or the object is one that Helm leaves behind. It is not sent, and its copies are not withdrawn.
         */
        UNCONFIRMED,
        /** The hub's Secrets, which hold the records, have not been listed. */
        NOT_READ
    }

    Answer lookUp(HelmRelease release, HubObject object);

    /** The same records, if they listed every object that they cannot rule out. */
    default HelmRecords withUnconfirmedAsListed() {
        return (release, object) -> {
            Answer answer = lookUp(release, object);
            return answer == Answer.UNCONFIRMED ? Answer.LISTED : answer;
        };
    }
}
