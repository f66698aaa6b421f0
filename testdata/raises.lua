-- raises(kind, text, fn, ...) requires fn(...) to raise an error of that kind which holds the text, and returns it.
return function(kind, text, fn, ...)
  local ok, err = pcall(fn, ...)
  assert(not ok, "nothing was raised; expected " .. kind .. ": " .. text)
  assert(err.kind == kind and tostring(err):find(text, 1, true), ("expected %s: %s\ngot %s: %s"):format(kind, text, tostring(err.kind), tostring(err)))
  return err
end
