return { mod = os.getenv("DLL") .. "/Plain.dll", sessions = { headless = { server = {} }, solo = { client = {} } } }
