package dev.drover.spi;

import dev.drover.core.HubObject;

/** Tells whether the Secrets in which Helm stores a release list a hub object as part of that release. */
public interface HelmRecords {
    enum Answer {
        LISTED,
        /** The records of a deployed release can be read, and do not list the object. */
        NOT_LISTED,
        /**
         * No record lists the object, yet it may be Helm's: a record is missing or unreadable, no revision is deployed,
         * or Helm leaves such an object behind. The object is not sent, and its copies are not withdrawn.
         */
        UNCONFIRMED,
        /** The hub's Secrets, which hold the records, have not been listed. */
        NOT_READ
    }

    Answer lookUp(HelmRelease release, HubObject object);

    /** A view of these records that answers LISTED in place of UNCONFIRMED. */
    default HelmRecords withUnconfirmedAsListed() {
        return (release, object) -> {
            Answer answer = lookUp(release, object);
            return answer == Answer.UNCONFIRMED ? Answer.LISTED : answer;
        };
    }
}
