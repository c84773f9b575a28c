"""The sample models: an avatar in both versions of VRM, a car and a cottage."""
