package dev.drover.spi;

import dev.drover.core.HubObject;
import java.util.Set;

/** Tells whether the Secrets in which Helm stores a release list a hub object as part of that release. */
public interface HelmRecords {
    enum Answer {
        LISTED,
        /** The records of a deployed release can be read, and do not list the object. */
        NOT_LISTED,
        /**
         * No record lists the object, yet it may be Helm's: a record is missing or unreadable, or no revision is
         * deployed. The object is not sent, and its copies are not withdrawn.
         */
        UNCONFIRMED,
        /**
         * No record lists the object, and Helm leaves such an object on the hub after an upgrade or an uninstall. The
         * object is not sent, its copies are not withdrawn, and no rollout waits for them.
         */
        LEFT_BEHIND,
        /** The hub's Secrets, which hold the records, have not been listed. */
        NOT_READ
    }

    Answer lookUp(HelmRelease release, HubObject object);

    /** A view of these records that answers LISTED in place of the given answers. */
    default HelmRecords assumingListed(Set<Answer> assumed) {
        return (release, object) -> {
            Answer answer = lookUp(release, object);
            return assumed.contains(answer) ? Answer.LISTED : answer;
        };
    }
}
