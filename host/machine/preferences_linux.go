package machine

func systemPreferences() PreferenceStore { return nil }
